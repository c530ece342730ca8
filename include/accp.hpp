// libaccp for C++17, header-only over accp.h. The manual is docs/cpp.md.
//
// A call that can fail returns a Result. Nothing throws but Result::value() and a failed allocation, and the headers
// compile with exceptions off. Objects own their buffers and grow them. One that was moved from may only be assigned
// to or destroyed. get() gives the C object, and accp::check calls any C function on it.

#ifndef ACCP_HPP
#define ACCP_HPP

#include "accp/document.hpp"
#include "accp/draft.hpp"
#include "accp/profiles.hpp"
#include "accp/registry.hpp"

#ifdef ACCP_HOST
#include "accp/adapter.hpp"
#include "accp/fold.hpp"
#include "accp/session.hpp"
#include "accp/streams.hpp"
#endif

#endif
