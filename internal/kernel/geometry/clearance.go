package geometry

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Clearance returns a distance from p within which there is no surface. It is 0 unless p lies in the box around a
// solid that the compiler was told is dense.
func Clearance(sc *table.Scene, solid uint32, p vec.V3) float32 {
	cell, offset := cellAt(&sc.Geometry.Clearances[solid], p)
	if cell == table.None {
		return 0
	}
	if distance := sc.Geometry.Distances[cell] - offset.Length(); distance > 0 {
		return distance
	}
	return 0
}

// SkinAt returns table.Skin for a point in place of a cell's centre. Its normal is zero where Clearance has no grid.
func SkinAt(sc *table.Scene, solid uint32, p vec.V3) (vec.V3, float32) {
	cell, offset := cellAt(&sc.Geometry.Clearances[solid], p)
	if cell == table.None {
		return vec.V3{}, 0
	}
	skin := &sc.Geometry.Skins[cell]
	return skin.Normal, skin.Depth - offset.Dot(skin.Normal)
}

// cellAt returns the cell that holds p, or table.None, and the offset of p from its centre.
func cellAt(grid *table.Clearance, p vec.V3) (uint32, vec.V3) {
	at := p.Sub(grid.Low).Scale(1 / grid.Cell)
	if !(at.X >= 0 && at.Y >= 0 && at.Z >= 0 && at.X < float32(grid.X) && at.Y < float32(grid.Y) &&
		at.Z < float32(grid.Z)) {
		return table.None, vec.V3{}
	}
	x, y, z := int32(at.X), int32(at.Y), int32(at.Z)
	offset := at.Sub(vec.V3{X: float32(x) + 0.5, Y: float32(y) + 0.5, Z: float32(z) + 0.5}).Scale(grid.Cell)
	return grid.First + (uint32(z)*grid.Y+uint32(y))*grid.X + uint32(x), offset
}
