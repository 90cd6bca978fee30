# Prints the summary of each sanitizer report, and fails if there is one.
#
# Many tests run kernels that race on purpose, and in the simulator those are races on the host's memory. A report is
# passed over only if both of its accesses are a simulated kernel's. TSan's own suppressions match either access, so
# they would also hide a picture that is read while it is still being painted.
/^WARNING: ThreadSanitizer/ { simulated = 0 }
/^  [A-Z]/ { in_access = /of size [0-9]+ at/ }
in_access && /load_from_host|store_to_host|read_place|write_place|wf::sim::run_atomic/ { ++simulated; in_access = 0 }
/^SUMMARY|runtime error/ && simulated != 2 { print FILENAME ": " $0; found = 1 }
/^SUMMARY/ { simulated = 0 }
END { exit found }
