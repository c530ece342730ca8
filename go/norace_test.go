//go:build !race

package accp_test

const isRaceBuild = false
