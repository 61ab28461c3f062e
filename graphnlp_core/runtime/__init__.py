"""Devices, weights, the cache and worker jobs."""
