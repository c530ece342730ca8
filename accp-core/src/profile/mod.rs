//! Ready-made messages: chat, tools, transactions, tasks, reports, errors and streams.
