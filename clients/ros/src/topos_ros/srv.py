"""The node's services, for a checkout that catkin has not built."""

from .definitions import generate

Teach = generate("srv", "Teach")["Teach"]
TeachRequest, TeachResponse = Teach._request_class, Teach._response_class
