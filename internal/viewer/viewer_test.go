package viewer

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/browsertest"
)

// serve views a copy of a scene, and returns the page's address and the copy's path.
func serve(t *testing.T, original string) (address, path string) {
	text, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	path = filepath.Join(t.TempDir(), filepath.Base(original))
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	source := Source{Path: path, Reload: func() (*scenefile.Loaded, error) { return scenefile.Load(path) }}
	if source.Loaded, err = source.Reload(); err != nil {
		t.Fatal(err)
	}
	renderer, err := tyndall.NewRenderer(tyndall.Config{Device: "cpu"})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	var running sync.WaitGroup
	running.Go(func() {
		if err := Serve(t.Context(), listener, renderer, source); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(func() {
		running.Wait()
		renderer.Close()
	})
	return "http://" + listener.Addr().String() + "/", path
}

func TestThePageInChromium(t *testing.T) {
	address, path := serve(t, "testdata/slab.toml")
	browsertest.Drive(t, "testdata/page.mjs", address, path)
}

func TestTheScriptHasNoTypeError(t *testing.T) {
	folder := browsertest.Package(t, "typescript")
	var manifest struct{ Bin struct{ Tsc string } }
	if text, err := os.ReadFile(filepath.Join(folder, "package.json")); err != nil || json.Unmarshal(text, &manifest) != nil {
		t.Fatal("TypeScript's manifest cannot be read: ", err)
	}
	browsertest.Node(t, filepath.Join(folder, manifest.Bin.Tsc), "--project", "tsconfig.json")
}

func TestOnlyThePageIsServedAndOnlyToItself(t *testing.T) {
	handler := newHandler(nil)
	for _, c := range []struct {
		host, origin, path string
		status             int
	}{
		{"127.0.0.1:80", "", "/", http.StatusOK},
		{"localhost:9000", "http://localhost:9000", "/page/main.js", http.StatusOK},
		{"[::1]:9000", "", "/page/style.css", http.StatusOK},
		{"example.com", "", "/", http.StatusForbidden},
		{"localhost.example.com", "", "/", http.StatusForbidden},
		{"127.0.0.1:80", "http://example.com", "/socket", http.StatusForbidden},
		{"127.0.0.1:80", "http://127.0.0.1:81", "/socket", http.StatusForbidden},
		{"127.0.0.1:80", "null", "/socket", http.StatusForbidden},
		{"127.0.0.1:80", "", "/server.go", http.StatusNotFound},
		{"127.0.0.1:80", "", "/page/..%2fserver.go", http.StatusBadRequest},
	} {
		request, response := httptest.NewRequestWithContext(context.Background(), http.MethodGet, c.path, nil), httptest.NewRecorder()
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		if handler.ServeHTTP(response, request); response.Code != c.status {
			t.Errorf("%+v: status %d", c, response.Code)
		}
	}
}
