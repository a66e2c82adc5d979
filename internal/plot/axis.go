package plot

import (
	"fmt"
	"math"
	"strconv"
)

// An axis maps numbers to [0, 1].
type axis struct {
	low, high float64 // powers of ten, if logarithmic
	log       bool
	ticks     []tick
}

type tick struct {
	at    float64 // from 0 to 1
	label string  // "" for a minor one
}

func (a axis) place(value float64) float64 {
	if a.log {
		value = math.Log10(max(value, math.SmallestNonzeroFloat64))
	}
	return min(max((value-a.low)/(a.high-a.low), 0), 1)
}

// linearAxis spans low to high with ticks at 1, 2 or 5 times a power of ten. If snap, it ends on ticks.
func linearAxis(low, high float64, snap bool) axis {
	if high-low <= 1e-12*math.Abs(high) {
		high = low + max(1, math.Abs(low)*1e-6)
	}
	step := math.Pow(10, math.Floor(math.Log10((high-low)/6)))
	for _, factor := range []float64{1, 2, 5, 10} {
		if (high-low)/(step*factor) <= 6 {
			step *= factor
			break
		}
	}
	a := axis{low: low - 0.03*(high-low), high: high + 0.03*(high-low)}
	if snap {
		a.low, a.high = math.Floor(low/step)*step, math.Ceil(high/step)*step
	}
	for n := math.Ceil(a.low/step - 1e-9); n*step <= a.high+step*1e-9; n++ {
		label := "0" // and not -0
		if n != 0 {
			label = strconv.FormatFloat(n*step, 'g', 9, 64)
		}
		a.ticks = append(a.ticks, tick{a.place(n * step), label})
	}
	return a
}

// mostDecades keeps a channel that dies away, as red does in water, from flattening the others.
const mostDecades = 8

// valueAxis is logarithmic where the positive values span more than a factor of 20, and otherwise starts at zero.
func valueAxis(least, most float64) axis {
	if !(most > 20*least) {
		return linearAxis(0, most, true)
	}
	a := axis{log: true, high: math.Ceil(math.Log10(most))}
	a.low = max(math.Floor(math.Log10(least)), a.high-mostDecades)
	decades := a.high - a.low
	for power := a.low; power <= a.high; power++ {
		t := tick{at: (power - a.low) / decades}
		if decades <= 6 || math.Mod(a.high-power, 2) == 0 {
			t.label = fmt.Sprintf("1e%.0f", power)
			if math.Abs(power) <= 3 {
				t.label = strconv.FormatFloat(math.Pow10(int(power)), 'f', -1, 64)
			}
		}
		a.ticks = append(a.ticks, t)
		for k := 2.0; k < 10 && power < a.high && decades <= 4; k++ {
			a.ticks = append(a.ticks, tick{at: t.at + math.Log10(k)/decades})
		}
	}
	return a
}

// shows tells whether a value lies on the axis.
func (a axis) shows(value float64) bool { return !a.log || value >= math.Pow(10, a.low) }
