"""What a contest provides, and the project folder that holds one."""
