//go:build !cgo || !unix

package gpu

// Survive only makes the call: on Windows wgpu ends the process in a way that nothing can intercept.
func Survive(call func() error) error { return call() }
