"""The detached process that executes a plan, and how to start and steer it."""
