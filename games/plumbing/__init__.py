"""What any program needs and no game is about: files, folders, specs, plug-ins and progress."""
