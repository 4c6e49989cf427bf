"""Running a task of soups in a worker, on its CPU or with a GPU."""
