<?xml version="1.0"?>
<package format="2">
  <name>topos_ros</name>
  <version>0.1.0</version>
  <description>Publishes the place that a camera sees, and teaches places, through a Topos server.</description>
  <maintainer email="topos@example.invalid">The Topos project</maintainer>
  <license>As for Topos</license>

  <buildtool_depend>catkin</buildtool_depend>
  <build_depend>message_generation</build_depend>
  <depend>std_msgs</depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>message_runtime</exec_depend>
  <exec_depend>nav_msgs</exec_depend>
  <exec_depend>rospy</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
</package>
