package guide

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// InCells returns a point's coordinates in a grid, whose cells have sides of 1.
func InCells(g *table.SunGrid, p vec.V3) vec.V3 { return p.Sub(g.Low).Scale(g.CellsPerMetre) }

// NearestCell returns the index of the cell at these coordinates, which must be within rounding of the grid's box.
func NearestCell(g *table.SunGrid, at vec.V3) uint32 {
	x, y, z := uint32(max(int32(at.X), 0)), uint32(max(int32(at.Y), 0)), uint32(max(int32(at.Z), 0))
	return (min(z, g.Z-1)*g.Y+min(y, g.Y-1))*g.X + min(x, g.X-1)
}

// Covers reports whether a point lies in a grid's box.
func Covers(g *table.SunGrid, p vec.V3) bool {
	return p.X >= g.Low.X && p.X <= g.High.X && p.Y >= g.Low.Y && p.Y <= g.High.Y && p.Z >= g.Low.Z && p.Z <= g.High.Z
}
