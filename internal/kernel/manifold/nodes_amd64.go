//wgsl:skip

package manifold

import (
	"golang.org/x/sys/cpu"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

var hasWide = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// admittedWide is admittedEach on all eight branches at once.
//
//go:noescape
func admittedWide(node *table.RefractorNode, q *query) uint32
