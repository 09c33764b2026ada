# Where the robot was when an image was taken.
Header header  # the image's

uint8 UNREACHABLE=0  # the server gave no answer, or is busy
uint8 RECOGNISED=1
uint8 UNKNOWN=2      # the server answered that it does not know this place
uint8 REFUSED=3      # the image, the token or the environment's name is at fault
uint8 status

string place              # given earlier images too; empty unless RECOGNISED
float32 confidence
string frame_place        # from this image alone; empty if it is not recognised
float32 frame_confidence
int64 version             # of the model
string detail             # why it is UNREACHABLE or REFUSED
