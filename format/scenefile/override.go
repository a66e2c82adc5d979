package scenefile

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tyndall-render/tyndall/internal/keys"
	"github.com/tyndall-render/tyndall/scene"
)

// override is a "key=value" that has been applied to a document.
type override struct {
	text string
	path string // with an index in place of each list item's name
}

// keyPart matches one part of a key: [3], ."quoted" or .bare.
var keyPart = regexp.MustCompile(`^(?:\[(\d+)\]|\.?"([^"]+)"|\.?([^."\[\]]+))`)

// set changes one value, making the tables that lead to it if need be.
func (doc *document) set(text string) error {
	key, value, found := strings.Cut(text, "=")
	parts := splitKey(strings.TrimSpace(key))
	if !found || parts == nil {
		return scene.Errorf("--set "+text, "write key=value, such as render.samples=64 or lights[0].angle=0")
	}
	o := override{text: text}
	if _, err := o.replace(doc.root, parts, parseValue(value)); err != nil {
		return &scene.Error{File: "--set " + text, Key: o.path, Err: err}
	}
	doc.overrides = append(doc.overrides, o)
	return nil
}

func splitKey(key string) []string {
	var parts []string
	for key != "" {
		match := keyPart.FindStringSubmatch(key)
		if match == nil {
			return nil
		}
		parts, key = append(parts, match[1]+match[2]+match[3]), key[len(match[0]):]
	}
	return parts
}

// parseValue reads TOML. Anything else is a string, since shells eat quotes.
func parseValue(text string) any {
	var parsed map[string]any
	if toml.Unmarshal([]byte("value = "+text), &parsed) != nil || len(parsed) != 1 {
		return strings.TrimSpace(text)
	}
	return parsed["value"]
}

// replace returns container with value stored under parts.
func (o *override) replace(container any, parts []string, value any) (any, error) {
	if len(parts) == 0 {
		return value, nil
	}
	if container == nil {
		container = table{}
		if parts[0] == "0" {
			container = []any{}
		}
	}
	var err error
	if t, ok := asTable(container); ok {
		o.path = keys.Join(o.path, parts[0])
		t[parts[0]], err = o.replace(t[parts[0]], parts[1:], value)
		return t, err
	}
	list, ok := container.([]any)
	if !ok {
		return nil, errors.New("is a single value, with no keys of its own")
	}
	i, err := findItem(list, parts[0])
	if err != nil {
		return nil, err
	}
	if i == len(list) {
		list = append(list, nil)
	}
	o.path = keys.Index(o.path, i)
	list[i], err = o.replace(list[i], parts[1:], value)
	return list, err
}

// findItem finds an item by index or name. The index after the last adds one.
func findItem(list []any, part string) (int, error) {
	if i, err := strconv.Atoi(part); err == nil {
		if i < 0 || i > len(list) {
			return 0, fmt.Errorf("has %d items, numbered from 0, so there is no [%d]", len(list), i)
		}
		return i, nil
	}
	var names []string
	for i, item := range list {
		t, _ := asTable(item)
		if name, named := t["name"].(string); named {
			if name == part {
				return i, nil
			}
			names = append(names, name)
		}
	}
	return 0, fmt.Errorf("%w; an index such as [0] works too", keys.Unknown("name", part, names))
}
