package models

import (
	"testing"

	"github.com/cortext/cortext/models/hub"
)

func TestLegible(t *testing.T) {
	e, _ := realEncoder(t, hub.Text, 1)
	for text, want := range map[string]bool{
		"": true, "where is my passport?": true, "¿dónde está mi pasaporte?": true, "birthday cake 🎂": true, "where does 王芳 work?": true,
		"我的护照在哪里": false, "где мой паспорт?": false, "여권은 어디에 있나요": false, "मेरा पासपोर्ट कहाँ है": false, "กุญแจอยู่ที่ไหน": false,
	} {
		if share, err := e.Legible(text); err != nil || want && share < 0.8 || !want && share > 0.5 {
			t.Errorf("%q is %.2f legible (%v), want legible: %v", text, share, err, want)
		}
	}
}
