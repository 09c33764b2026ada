"""Read by catkin, through CMakeLists.txt."""

from setuptools import setup

setup(name="topos_ros", version="0.1.0", packages=["topos_ros"], package_dir={"": "src"})
