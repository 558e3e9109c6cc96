package llm

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
)

// maxReplyTokens leaves a reasoning model room to think before it writes a page.
const maxReplyTokens = 4096

// A protocol is one API's shape of a request and of a reply, which is whole unless it ran out of tokens.
type protocol interface {
	request(base *url.URL, model, key, system, user string) request
	reply(body []byte) (text string, whole bool, err error)
}

type request struct {
	url    *url.URL
	header http.Header
	body   map[string]any
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// openAI is the Chat Completions API. Its base ends in the version, which a bare host lacks.
type openAI struct{}

func (openAI) request(base *url.URL, model, key, system, user string) request {
	if strings.Trim(base.Path, "/") == "" {
		base = base.JoinPath("v1")
	}
	r := request{base.JoinPath("chat/completions"), http.Header{}, map[string]any{
		"model": model, "messages": []message{{"system", system}, {"user", user}},
	}}
	// OpenAI's newer models refuse the old name of the limit, and Ollama knows no other.
	if host := base.Hostname(); host == "api.openai.com" || strings.HasSuffix(host, ".openai.azure.com") {
		r.body["max_completion_tokens"] = maxReplyTokens
	} else {
		r.body["max_tokens"] = maxReplyTokens
	}
	if key != "" {
		r.header.Set("Authorization", "Bearer "+key)
	}
	return r
}

func (openAI) reply(body []byte) (string, bool, error) {
	var reply struct {
		Choices []struct {
			Message      message `json:"message"`
			FinishReason string  `json:"finish_reason"`
		} `json:"choices"`
	}
	if err := json.Unmarshal(body, &reply); err != nil || len(reply.Choices) == 0 {
		return "", false, err
	}
	return reply.Choices[0].Message.Content, reply.Choices[0].FinishReason != "length", nil
}

// anthropic is the Messages API. Its base may leave out the version.
type anthropic struct{}

func (anthropic) request(base *url.URL, model, key, system, user string) request {
	if !strings.HasSuffix(strings.TrimRight(base.Path, "/"), "/v1") {
		base = base.JoinPath("v1")
	}
	r := request{base.JoinPath("messages"), http.Header{"Anthropic-Version": {"2023-06-01"}}, map[string]any{
		"model": model, "max_tokens": maxReplyTokens, "system": system, "messages": []message{{"user", user}},
	}}
	if key != "" {
		r.header.Set("X-Api-Key", key)
	}
	return r
}

func (anthropic) reply(body []byte) (string, bool, error) {
	var reply struct {
		Content []struct {
			Type string `json:"type"`
			Text string `json:"text"`
		} `json:"content"`
		StopReason string `json:"stop_reason"`
	}
	err := json.Unmarshal(body, &reply)
	var text strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), reply.StopReason != "max_tokens", err
}
