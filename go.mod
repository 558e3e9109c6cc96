module github.com/cortext/cortext

go 1.26.8
