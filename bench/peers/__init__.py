"""hebbsim's jobs as a skilled Python user writes them.

A rule comes in up to three styles, and the fastest is raced: matrix products wherever linear
algebra gives the online result in closed form, and loops compiled by Numba otherwise.
"""
