module accp

go 1.24
