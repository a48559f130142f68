#pragma once

namespace tilelife::driver {

// Makes a closed pipe and a file-size limit fail the write, so that temporary files are cleared away.
void report_write_signals_as_errors();

// From now on SIGINT, SIGTERM and SIGHUP only ask for a stop. One that comes more than a second
// after the first ends the process at once.
void catch_stop_signals();

// The signal that asked for a stop, or 0.
int stop_signal();

}  // namespace tilelife::driver
