"""The same calls on the same inputs, through C and through each binding.

Each language has a program that loads a folder of inputs. Then, for each name of a job on its
input, it runs that job once and prints the seconds, in all and inside the kernel's function.
"""
