"""The proofs about a fit. Each is a few inequalities between exact fractions.

Read them in this order, after `objective`, which defines h_k, h, d_k, d and V:

    bounds     what one pass over the data proves about the profile likelihood at one A
    local      a range of A holds exactly one stationary point, a strict local maximum
    extent     no stationary point lies below one A, or above another
    tangents   a range of A holds no stationary point, or at most one
    crossing   a range of A holds an end of the profile-likelihood interval

Nothing here searches. `search`, `centre` and `intervals` propose the points.
"""
