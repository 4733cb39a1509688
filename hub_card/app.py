from wsmd_metric.demo import launch

if __name__ == "__main__":
    launch(host=None)
