package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// IsUnseen reports whether the camera's own rays meet no medium inside a solid.
func IsUnseen(sc *table.Scene, solid uint32) bool {
	return sc.Features.Roles && sc.Job.Roles.Solids[solid]&table.Unseen != 0
}

// GroupShare returns one light group's share of what a flight has just collected at a point, its EmittedT.
// If rounding has put the point outside all that emits, group 0 has everything.
func (f *Flight) GroupShare(sc *table.Scene, lambda spectrum.Wavelengths, p vec.V3, solid uint32, group table.Role,
) spectrum.Spectrum {
	const tiny = 1e-30
	own, all := spectrum.Spectrum{}, spectrum.Splat(tiny)
	if group == 0 {
		own = all
	}
	medium := Filling(sc, solid)
	var filling mixture
	filling.fill(sc, lambda, medium)
	if all = all.Add(filling.Emission); medium != table.None && sc.Job.Roles.Media[medium] == group {
		own = own.Add(filling.Emission)
	}
	distance := f.Behind + f.EmittedT
	var search Search
	search.Begin(sc, p, vec.Splat(1))
	for sc.Features.Volumes && search.Next(sc, 0, 0) {
		v := &sc.Media.Volumes[search.Volume]
		local := field.Local(v, p)
		if !field.Contains(v, local) || !Admits(v, solid, medium) {
			continue
		}
		density := float32(1)
		if sc.Features.Heterogeneous && v.Heterogeneous != 0 {
			density = field.Density(sc, v, local)
		}
		emission := field.Emission(sc, lambda, v, local, density).Scale(flightWeight(v, f.NEERatio*distance*distance))
		all = all.Add(emission)
		if sc.Job.Roles.Volumes[search.Volume] == group {
			own = own.Add(emission)
		}
	}
	return own.Div(all)
}
