"""Running a task of soups in a worker."""
