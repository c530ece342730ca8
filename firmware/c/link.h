// Frames on a line that can lose or change bytes. Each is followed by `*`, its CRC-32 in hex, and LF.

#ifndef LINK_H
#define LINK_H

#include <accp.h>

// The largest frame that the agent takes, in bytes.
#define MAX_FRAME 1024

// Sends a frame, which ends with its line break, with its CRC.
void link_send(accp_str frame);

// Passes each frame to the adapter once its CRC has been checked, until the line closes.
accp_status link_serve(accp_adapter *adapter);

#endif
