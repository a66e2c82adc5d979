package guiding

import (
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/parallel"
)

const (
	// thick is the optical depth toward the sun, from the middle of a volume, above which its shade is worth knowing.
	thick = 2
	// sharpPeak is the share of a phase function within the sun's cone above which that cone needs rays of its own.
	sharpPeak = 0.1
)

// withMildPeaks gives the sun lobe to the media whose forward peak is too mild for an unguided path to gain by it.
// A branch costs the trunk nothing, so it pays sooner.
func withMildPeaks(sc *table.Scene) {
	const mildPeak = 1.5 // per steradian: Henyey-Greenstein with g = 0.7
	index := strongestSun(sc)
	if index == table.None || !sc.Features.Media {
		return
	}
	sun := &sc.Lights.List[index]
	sc.Media.List = slices.Clone(sc.Media.List)
	for i := range sc.Media.List {
		if medium.Phase(sc, spectrum.Wavelengths{}, uint32(i), sun.Direction, sun.Direction).Mean() > mildPeak {
			sc.Media.List[i].Peaked, sc.Features.SunLobe = 1, true
		}
	}
}

// strongestSun returns the index of a light, or table.None.
func strongestSun(sc *table.Scene) uint32 {
	sun, pmf := uint32(table.None), float32(0)
	for i, l := range sc.Lights.List[:sc.Lights.Distant] {
		if l.Kind == table.SunLight && l.PMF > pmf {
			sun, pmf = uint32(i), l.PMF
		}
	}
	return sun
}

// newShade maps the optical depth toward the strongest sun in each thick volume. It reports whether there is any.
func newShade(sc *table.Scene, threads int) (shade table.Shade, found bool) {
	index := strongestSun(sc)
	if index == table.None {
		return shade, false
	}
	sun := &sc.Lights.List[index]
	shade.Direction = sun.Direction
	for i := range sc.Media.Volumes {
		v, first := &sc.Media.Volumes[i], uint32(table.None)
		if !v.Scattering.IsZero() && isThick(sc, v, sun.Direction) {
			first, found = uint32(len(shade.Roots)), true
			if v.Heterogeneous != 0 {
				shade.Roots = append(shade.Roots, cornerRoots(sc, v, sun.Direction, threads)...)
			}
			// As in the sun lobe, the cone is twice as wide as the disc.
			rim := sun.Direction.InCone(4*sun.Size, vec.V2{X: 0.5})
			peak := medium.Phase(sc, spectrum.Wavelengths{}, v.Medium, sun.Direction, rim)
			if sun.Size > 1e-6 && sun.Size < 1 && 4*sun.Size*peak.Mean() > sharpPeak {
				shade.Cone = 4 * sun.Size
			}
		}
		shade.First = append(shade.First, first)
	}
	return shade, found
}

// tauFrom returns the optical depth toward the sun from a point of a volume's local space.
func tauFrom(sc *table.Scene, v *table.Volume, local, toSun vec.V3) float32 {
	sigmaT := v.Extinction.Least()
	if sigmaT == 0 {
		return 0
	}
	ray := geometry.Ray{Origin: v.ToWorld.Point(local), Direction: toSun}
	return sigmaT * medium.Column(sc, v, &ray, table.DeepShade/sigmaT)
}

// isThick tries the middles of the volume's octants, and its own.
func isThick(sc *table.Scene, v *table.Volume, toSun vec.V3) bool {
	for i := range 9 {
		part := vec.V3{X: float32(i & 1), Y: float32(i >> 1 & 1), Z: float32(i >> 2)}.Scale(0.5).Add(vec.Splat(0.25))
		if i == 8 {
			part = vec.Splat(0.5)
		}
		if tauFrom(sc, v, v.Low.Add(v.High.Sub(v.Low).Mul(part)), toSun) > thick {
			return true
		}
	}
	return false
}

// cornerAt returns where along an axis of so many cells a corner is measured: just inside the box. A layer has one cell
// along each of its wide axes, and its middle stands for all of it.
func cornerAt(corner, cells int) float32 {
	const inset = 1e-3
	if cells == 1 {
		return 0.5
	}
	return vec.Clamp(float32(corner), inset, float32(cells)-inset)
}

// cornerRoots returns the values of table.Shade.Roots for one volume. No path scatters at a corner whose cells are all
// empty, so those are left out.
func cornerRoots(sc *table.Scene, v *table.Volume, toSun vec.V3, threads int) []float32 {
	nx, ny, nz := int(v.CellsX), int(v.CellsY), int(v.CellsZ)
	roots := make([]float32, (nx+1)*(ny+1)*(nz+1))
	for i, cell := range sc.Media.Cells[v.FirstCell:][:nx*ny*nz] {
		for corner := 0; corner < 8 && cell.High > 0; corner++ {
			x, y, z := i/(ny*nz)+corner&1, i/nz%ny+corner>>1&1, i%nz+corner>>2
			roots[(x*(ny+1)+y)*(nz+1)+z] = 1
		}
	}
	parallel.Spans(threads, len(roots), 1<<12, func(first, end int) {
		for i := first; i < end; i++ {
			if roots[i] != 0 {
				at := vec.V3{
					X: cornerAt(i/((ny+1)*(nz+1)), nx), Y: cornerAt(i/(nz+1)%(ny+1), ny), Z: cornerAt(i%(nz+1), nz),
				}
				roots[i] = vec.Sqrt(tauFrom(sc, v, v.Low.Add(at.Div(v.CellsPerMetre)), toSun))
			}
		}
	})
	return roots
}
