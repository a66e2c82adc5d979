//go:build !amd64

//wgsl:skip

package manifold

import "github.com/tyndall-render/tyndall/internal/kernel/table"

const hasWide = false

func admittedWide(*table.RefractorNode, *query, *table.RefractorNode, *table.Facet) uint32 { return 0 }
