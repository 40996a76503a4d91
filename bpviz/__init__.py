"""A desktop debugger for backpropagation.

The public interface is the `bpviz` command and the project file. The subpackages are internal.
"""

__version__ = "0.1.0"
