/* The functions that a guest library may leave out. */
PROVIDE(guest_prepare = library_no_action);
PROVIDE(guest_setup = library_no_action);
PROVIDE(guest_process = library_no_action);
PROVIDE(guest_operate = library_no_action);
PROVIDE(guest_finish = library_no_action);
PROVIDE(guest_report = library_no_action);
PROVIDE(guest_release = library_no_action);
PROVIDE(guest_process_whole = library_no_action);
