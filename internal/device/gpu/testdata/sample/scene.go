package sample

import "github.com/tyndall-render/tyndall/internal/kernel/vec"

func oddSum(odd *Odd, i uint32) uint32 {
	return uint32(odd.Signed) + odd.List[i] + vec.Bits(odd.Point.Z)
}

func oddAt(sc *Scene, i uint32) *Odd { return &sc.Odds[i%uint32(len(sc.Odds))] }

func total(words []uint32) (sum uint32) {
	for i, word := range words {
		sum += word * uint32(i+1)
	}
	return sum
}

func memory(sc *Scene, work *Work, o *output, a uint32) {
	o.word(work, sc.Count+uint32(sc.Signed)+uint32(len(sc.Words)))
	o.truth(work, sc.Flag)
	o.float(work, sc.Weights[a%3])
	even := &sc.Evens[a%uint32(len(sc.Evens))]
	copied := *even
	o.word(work, oddSum(oddAt(sc, a), a%3))
	o.word(work, oddSum(&even.Odd, a%3))
	o.word(work, oddSum(&copied.Odd, 2)+sc.Evens[1].ID)
	// The scene holds small whole numbers, so these sums are exact in any order.
	p := sc.Points[a%uint32(len(sc.Points))]
	o.vector(work, sc.Frame.Point(p))
	o.vector(work, even.Frame.Point(p))
	o.vector(work, copied.Frame.Transposed(oddAt(sc, a>>4).Point))
	words := sc.Words[a&3:]
	o.word(work, total(words[1:a>>2&3+2])+total(sc.Words)+total(even.Odd.List[:])+words[2])
	walker := &sc.Odds[0]
	for range a & 3 {
		walker = oddAt(sc, walker.List[0])
	}
	if a&4 == 0 {
		walker = &even.Odd
	}
	o.word(work, walker.List[1])
}

func slots(sc *Scene, work *Work, slot *Slot, o *output, a uint32) {
	*slot = Slot{Flag: a&1 == 0, Even: sc.Evens[a%uint32(len(sc.Evens))]}
	slot.Pairs[a%3] = pair{a, 7}
	slot.Pairs[a%3].swap()
	slot.Even.Odd.List[a>>2%3] += bump(&slot.Even.ID) + slot.Pairs[1].second
	slot.Even.Frame.X, slot.Even.Frame.Y = slot.Even.Frame.Y, slot.Even.Frame.X.Neg()
	copied := *slot
	slot.Flag = !slot.Flag
	o.truth(work, slot.Flag != copied.Flag && copied.Flag)
	o.word(work, oddSum(&slot.Even.Odd, a>>4%3)+copied.Even.ID)
	o.word(work, copied.Pairs[a>>8%3].first-slot.Pairs[2].second)
	o.vector(work, slot.Even.Frame.Point(copied.Even.Odd.Point))
}

func onlyWithOn(sc *Scene, x *uint32) uint32 {
	if !sc.Features.On {
		return 7
	}
	return bump(x)
}

func specialised(sc *Scene, work *Work, o *output, a uint32) {
	x := a
	either := sc.Features.On || sc.Features.Off
	if sc.Features.Off && bump(&x) > 5 {
		x += 10
	} else if either && a&1 == 0 {
		x += 20
	} else if bump(&x)&2 == 0 && sc.Features.On {
		x += 30
	} else if !either || sc.Features.On == sc.Features.Off {
		x += 40
	}
	for i := range uint32(4) {
		if sc.Features.On {
			if i == a&3 {
				break
			}
			continue
		}
		x += i
	}
	changing := sc.Features.Off
	for range 2 {
		if changing {
			x *= 3
		}
		changing = !changing
	}
	o.truth(work, (a&2 == 0 || onlyWithOn(sc, &x) == 7) && !sc.Features.Off)
	o.word(work, x)
}
