"""A ROS node for Topos. Only ros1, msg, srv and definitions know of ROS."""
