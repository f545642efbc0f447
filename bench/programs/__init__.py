"""Drivers that time other people's OpenCL programs. section.sh runs them on each runtime."""
