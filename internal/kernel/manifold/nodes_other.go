//go:build !amd64

//wgsl:skip

package manifold

import "github.com/tyndall-render/tyndall/internal/kernel/table"

const hasWide = false

func admittedWide(node *table.RefractorNode, q *query) uint32 { return admittedEach(node, q) }
