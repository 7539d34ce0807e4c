"""Self-play on an NVIDIA GPU, which only makes a fit quicker. It needs CUDA's compiler, nvcc."""
