//wgsl:skip

package manifold

import (
	"golang.org/x/sys/cpu"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

var hasWide = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// admittedWide is admittedEach on all eight branches at once. It also starts to fetch what the admitted ones lead to.
//
//go:noescape
func admittedWide(node *table.RefractorNode, q *query, nodes *table.RefractorNode, facets *table.Facet) uint32
