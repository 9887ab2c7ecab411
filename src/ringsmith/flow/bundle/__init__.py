"""The files of an export, one kind a module. Each returns relative path -> text."""
