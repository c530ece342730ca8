// A pump's firmware. It carries out each order that comes on its serial line, and reports.

#include "board.h"
#include "fleet.accp.h"

static fleet_telemetry report = {
    .device = "pump-1",
    .state = FLEET_STATE_IDLE,
    .position = {.lat = 59.9139, .lon = 10.7522},
    .readings = {.count = 2,
                 .items = {{.sensor = "temp", .value = 21.5f},
                           {.sensor = "rpm", .value = 1450.0f, .quality = {.has_value = true, .value = 97}}}},
    .signature = {.len = 3, .data = {1, 2, 3}},
};

static accp_status on_message_in(void *context, accp_adapter *adapter, const accp_incoming *message,
                                 accp_error *error) {
    (void)context;
    fleet_order order;
    const accp_status status = fleet_order_decode(message->raw, ACCP_NO_SCRATCH, &order, NULL, error);
    if (status) return status;

    if (order.command.kind == FLEET_COMMAND_START) report.state = FLEET_STATE_RUNNING;
    if (order.command.kind == FLEET_COMMAND_SET_INTERVAL) {
        report.interval_s.has_value = true;
        report.interval_s.value = order.command.as.set_interval;
    }
    report.taken_at = order.now;
    const accp_typed reply = fleet_telemetry_typed(&report, ACCP_INTENT_DONE, ACCP_STR("report"));
    return accp_adapter_send(adapter, accp_typed_as_message(&reply), message->reply_stamp, NULL, error);
}

static void on_message_out(void *context, accp_str frame) {
    (void)context;
    serial_write(frame.data, frame.len);
}

int main(void) {
    static accp_node nodes[256];
    static char bytes[8192], schemas[256];
    static accp_registry registry;
    static accp_envelope_session session;
    static accp_adapter adapter;
    const accp_codec codec = {.struct_size = sizeof codec, .registry = &registry};
    const accp_adapter_options options = {.struct_size = sizeof options, .agent_id = ACCP_STR("pump-1"), .codec = &codec};
    const accp_harness harness = {
        .struct_size = sizeof harness, .on_message_out = on_message_out, .on_message_in = on_message_in};

    accp_envelope_session_init_boot_count(&session, count_boot());
    if (accp_registry_init(&registry, ACCP_BUFFER(schemas), NULL, NULL) || fleet_register(&registry, NULL) ||
        accp_adapter_init(&adapter, &harness, &options, &session, ACCP_WORKSPACE(nodes, bytes), NULL) ||
        accp_adapter_on_session_start(&adapter, NULL)) {
        return 1;
    }
    char fifo[64];
    for (size_t len; (len = serial_read(fifo, sizeof fifo)) > 0;) {
        if (accp_adapter_receive(&adapter, accp_str_make(fifo, len), NULL)) return 1;
    }
    return accp_adapter_on_session_end(&adapter, NULL) != ACCP_OK;
}
