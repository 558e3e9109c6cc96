// Package llm has a language model put memories into words, at an endpoint that
// speaks OpenAI's or Anthropic's protocol.
//
// [Endpoint.Word] is the whole interface. The model is given no tools, and its
// reply is only ever text, of which no line is kept that lacks a valid citation.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
)

const (
	defaultTimeout = time.Minute // which a local model may need to load
	maxReplyBytes  = 1 << 20
)

// An Endpoint says where a model is. The zero value is off, whatever the
// environment holds. It never holds a key, so it is safe to print.
type Endpoint struct {
	// URL is the base of the API: "http://localhost:11434/v1", "https://api.anthropic.com".
	URL   string
	Model string
	// API is "openai" or "anthropic". If it is empty, only Anthropic's own host gets the second.
	API string
	// The key, if one is needed, is in KeyFile, which only its owner may read,
	// or else in the variable KeyVariable, by default CORTEXT_LLM_KEY.
	KeyFile, KeyVariable string
	// Timeout bounds one call. Zero means a minute.
	Timeout time.Duration
}

// On reports whether the user has chosen an endpoint.
func (e Endpoint) On() bool { return e.URL != "" }

// resolve checks the settings. Its errors repeat none of them.
func (e Endpoint) resolve() (*url.URL, protocol, error) {
	base, err := url.Parse(e.URL)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "":
		return nil, nil, errors.New("the URL must start with http:// or https:// and name a host")
	case base.User != nil || base.RawQuery != "":
		return nil, nil, errors.New("the URL must hold no password and no query")
	case e.Model == "":
		return nil, nil, errors.New("no model is named")
	case e.API == "anthropic", e.API == "" && base.Hostname() == "api.anthropic.com":
		return base, anthropic{}, nil
	case e.API == "openai", e.API == "":
		return base, openAI{}, nil
	}
	return nil, nil, errors.New(`the API must be "openai" or "anthropic"`)
}

// complete returns the model's reply to one message, in whole lines.
func (e Endpoint) complete(ctx context.Context, system, user string) (string, error) {
	base, api, err := e.resolve()
	if err != nil {
		return "", err
	}
	key, err := e.key()
	if err != nil {
		return "", err
	}
	if key != "" && !keepsSecrets(base) {
		return "", errors.New("a key goes to another machine only over https")
	}
	timeout := cmp.Or(e.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no reply within %v", timeout))
	defer cancel()
	body, err := post(ctx, api.request(base, e.Model, key, system, user))
	if err != nil {
		if err = cmp.Or(context.Cause(ctx), err); key != "" && strings.Contains(err.Error(), key) {
			return "", errors.New("the reply is not HTTP") // the transport quotes what it cannot parse
		}
		return "", err
	}
	text, whole, err := api.reply(body)
	switch {
	case err != nil:
		return "", errors.New("the reply is not in the API's format")
	case len(key) >= shortestSecret && strings.Contains(text, key):
		return "", errors.New("the reply repeats the key")
	case !whole:
		text = text[:strings.LastIndexByte(text, '\n')+1]
	}
	return text, nil
}

// keepsSecrets reports whether a request is encrypted, or stays on this machine.
func keepsSecrets(base *url.URL) bool {
	address, err := netip.ParseAddr(base.Hostname())
	return base.Scheme == "https" || base.Hostname() == "localhost" || err == nil && address.IsLoopback()
}

// post returns the body of a successful reply. That of any other is left
// unread, because servers quote a wrong key in it.
func post(ctx context.Context, r request) ([]byte, error) {
	body, err := json.Marshal(r.body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = r.header
	req.Header.Set("Content-Type", "application/json")
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if code := resp.StatusCode; code != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s", r.url, code, http.StatusText(code))
	}
	if body, err = io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1)); len(body) > maxReplyBytes {
		return nil, fmt.Errorf("the reply is longer than %d bytes", maxReplyBytes)
	}
	return body, err
}
