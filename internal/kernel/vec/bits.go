package vec

import "math/bits"

// ReverseBits mirrors a word.
//
//wgsl:expr reverseBits($0)
func ReverseBits(x uint32) uint32 { return bits.Reverse32(x) }

// TrailingZeros returns the index of the lowest set bit, or 32.
//
//wgsl:expr countTrailingZeros($0)
func TrailingZeros(x uint32) uint32 { return uint32(bits.TrailingZeros32(x)) }

// CountOnes returns the number of set bits.
//
//wgsl:expr countOneBits($0)
func CountOnes(x uint32) uint32 { return uint32(bits.OnesCount32(x)) }
