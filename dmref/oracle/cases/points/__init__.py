"""Families of points (x, alpha) that together leave no hole in the inputs.

bands       alpha, and alpha + count, in small steps
edges       every count, every number of categories, and special values
scattered   random points whose features vary independently, and points shaped like real data
sequences   calls that are nearly the same as earlier ones

A family is a function of (random, effort) that yields Drafts. It uses no `**` on floats, no
`sum` of floats and no mathematical library, since those differ between platforms.
"""
