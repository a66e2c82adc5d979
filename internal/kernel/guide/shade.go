package guide

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// SunTau estimates the optical depth from a point toward the sun of table.Shade, within the volumes that hold it.
func SunTau(sc *table.Scene, p vec.V3) float32 {
	shade, tau := &sc.Guide.Shade, float32(0)
	var search medium.Search
	search.Begin(sc, p, vec.Splat(1))
	for search.Next(sc, 0, 0) {
		v, first := &sc.Media.Volumes[search.Volume], shade.First[search.Volume]
		local := field.Local(v, p)
		if first == table.None || !field.Contains(v, local) {
			continue
		}
		if sc.Features.Heterogeneous && v.Heterogeneous != 0 {
			root := betweenCorners(sc, v, first, local)
			tau += root * root
		} else {
			_, leave := field.Clip(v, local, field.Local(v, shade.Direction))
			tau += min(leave*v.Extinction.Least(), table.DeepShade)
		}
	}
	return tau
}

// betweenCorners interpolates the values at the corners of a volume's cells.
func betweenCorners(sc *table.Scene, v *table.Volume, first uint32, local vec.V3) float32 {
	at := local.Sub(v.Low).Mul(v.CellsPerMetre)
	x, y, z := min(int32(at.X), v.CellsX-1), min(int32(at.Y), v.CellsY-1), min(int32(at.Z), v.CellsZ-1)
	part := at.Sub(vec.V3{X: float32(x), Y: float32(y), Z: float32(z)})
	row := uint32(v.CellsZ + 1)
	layer := row * uint32(v.CellsY+1)
	i := first + uint32(x)*layer + uint32(y)*row + uint32(z)
	near := vec.Lerp(alongZ(sc, i, part.Z), alongZ(sc, i+row, part.Z), part.Y)
	far := vec.Lerp(alongZ(sc, i+layer, part.Z), alongZ(sc, i+layer+row, part.Z), part.Y)
	return vec.Lerp(near, far, part.X)
}

func alongZ(sc *table.Scene, i uint32, part float32) float32 {
	return vec.Lerp(sc.Guide.Shade.Roots[i], sc.Guide.Shade.Roots[i+1], part)
}
