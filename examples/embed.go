// Package examples holds the scenes that `tyndall init` writes. A scene's first line is a comment that describes it.
package examples

import "embed"

// Files is this folder: a NAME.toml for each example, and the files that they read.
//
//go:embed *
var Files embed.FS
