"""A client of Topos, the place recognition server.

    lab = topos.Client("http://127.0.0.1:7450").create("lab")
    lab.teach([("kitchen", "k1.jpg"), ("corridor", "c1.jpg")])
    print(lab.predict("frame.jpg").place)  # None if it is not recognised
"""

from .client import Client, Environment
from .errors import Busy, Error, Refused, Unreachable
from .frames import Frame, Image, Pixels, Pose
from .results import Batch, Candidate, Prediction, Tracked

__all__ = ["Batch", "Busy", "Candidate", "Client", "Environment", "Error", "Frame", "Image",
           "Pixels", "Pose", "Prediction", "Refused", "Tracked", "Unreachable"]
