def provide_staff(folder, floor, save):
    pass
