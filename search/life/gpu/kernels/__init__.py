"""The CPU's kernels, compiled for CUDA with one warp for each soup, and what that needs."""
