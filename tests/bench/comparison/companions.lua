-- The comparison prepares or checks each of these routines with another, so the library needs that too.

return {
    potrf = "potrs",
    potrs = "potrf",
    sytrf = "sytrs",
    sytrs = "sytrf",
    getrf = "getrs",
    getrs = "getrf",
    orgqr = "geqrf",
    dense2sparse = "sparse2dense",
    sparse2dense = "dense2sparse",
}
