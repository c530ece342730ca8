module gateway

go 1.24

require accp v0.0.0

replace accp => ../../../go
